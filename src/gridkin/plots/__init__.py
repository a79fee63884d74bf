"""Pictures and files for people.

painter                                         a generation in colour, for everything below and for the dashboard
stills                                          one generation as a file
movies, movie_frames, encoders, html_replay     many generations as a file
chart, printing, chart_table, fonts             a figure as data, its drawing for print, and the table behind it
"""
