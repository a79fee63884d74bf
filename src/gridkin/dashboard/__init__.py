"""All that the dashboard decides. The pages in the top-level `dashboard/` lay it out, and its scripts draw it.

server, access, state, folder                        the routes, who may use them, what is kept, and the files to read
gallery, figures                                     the Figures page
catalogue, catalogue_rows, catalogue_filters         the Runs page
player, scene, shown_run                             runs on a slider, the view of them, and what is known of each
replay                                               the player of stored runs
lab, lab_board, lab_form                             the lab's player, its board, and the fields that change it
lattice_images, run_plots, heatmaps, plotly_panels   lattices and plots as the browser takes them
"""
