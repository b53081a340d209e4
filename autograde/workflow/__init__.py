"""The jobs that instructors do, which the command line and the instructor's pages both call.

A module that is named after a command holds that job. The others hold steps of those jobs.
"""
