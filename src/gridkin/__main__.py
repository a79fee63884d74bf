from gridkin.cli import main

main()
