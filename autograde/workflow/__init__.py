"""The jobs that instructors do, each as a function. The command line is a thin layer over them."""
