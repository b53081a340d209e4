"""Jobs: long work that runs outside any request, each in a process of its own.

To add a job, write a `Task`. Its fields are plain data, and it may be run again after a stop at
any point:

    class CountPapers(Task, frozen=True):
        def run(self, work: Work) -> Result:
            with open_store(work.exam().folder) as store:
                work.progress("Counting", 0, 1)
                work.output("count.txt").write_text(str(store.paper_count()))
            return Result("The papers are counted.", steps=[Step("Class", "instructor.overview")])

A view then starts it, and leads to the job's page, which offers whatever it gave to `output`:

    @pages.post("/exams/<exam>/count")
    @starting_job("studio.files.overview")
    def count() -> Started:
        return start_job("Count the papers", CountPapers())

Those two helpers are in `studio/jobs.py`. A task refuses by raising an `AutogradeError`, and asks
first by raising a `Question`. In tests, the `quick_jobs` fixture runs a job as it starts.

`tasks` has what a task needs, `records` the rows, `folders` the files and locks, `control` the
starting and stopping, and `runner` the job's own process.
"""
