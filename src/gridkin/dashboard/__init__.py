"""All that the dashboard decides. The pages in the top-level `dashboard/` lay it out, and its scripts draw it.

server, session, folder                           the routes, what a server and a tab keep, and the files it may read
figures                                           the Figures page
catalogue, catalogue_rows, catalogue_filters      the Runs page
player, shown_run                                 one or two runs on a slider, and what is known of each run
replay, lab, lab_form                             the two kinds of player
lattice_images, run_plots, plotly_panels          lattices and plots as the browser takes them
"""
