"""Sliding-window keyword correlations in one place, as a batch on every core, with DuckDB. See job.py."""

import os

import duckdb
from job import Job, job_from_arguments


def load(db: duckdb.DuckDBPyConnection, job: Job) -> None:
    """Makes the tables p (pairs), docs (records) and hit (a keyword in a record)."""
    db.execute(
        "create table raw as from read_csv(?, header=true, columns={wa:'VARCHAR', wb:'VARCHAR'})", [job.pairs]
    )
    db.execute("""
        create table kw as select w, (row_number() over ())::int id
        from (select wa w from raw union select wb from raw);
        create table p as select (raw.rowid)::int pid, wa, wb, x.id a, y.id b
        from raw join kw x on x.w = wa join kw y on y.w = wb""")
    db.execute(
        f"""create table docs as select floor(time / {job.pane_seconds})::bigint pane, text
        from read_ndjson(?, columns={{time:'DOUBLE', text:'VARCHAR'}})""",
        [job.input],
    )
    # regexp_replace and string_split are twice as fast as regexp_extract_all or regexp_split_to_array.
    db.execute("""
        create table hit as select distinct pane, doc, id from (
          select pane, rowid::int doc,
                 unnest(string_split(lower(regexp_replace(text, '[^A-Za-z0-9 ]', ' ', 'g')), ' ')) w
          from docs) join kw using (w)""")


def count(db: duckdb.DuckDBPyConnection, panes: int) -> None:
    """Makes each window's counts: n of records, k of keywords and z of pairs."""
    db.execute(f"""
        create table n as with c as (select pane, count(*) c from docs group by pane)
        select pane, (sum(coalesce(c, 0)) over (order by pane rows {panes - 1} preceding))::double n
        from (select unnest(generate_series(min(pane), max(pane))) pane from c) left join c using (pane)""")
    db.execute(f"""
        create table k as select pane, id, sum(c)::double c from (
          select pane + o pane, id, c
          from (select pane, id, count(*) c from hit group by all), range({panes}) t(o)) group by all""")
    # The rarer keyword goes first, which makes the next join smaller.
    db.execute("""
        create or replace table p as with f as (select id, sum(c) c from k group by id)
        select pid, wa, wb, if(x.c <= y.c, a, b) a, if(x.c <= y.c, b, a) b
        from p join f x on x.id = a join f y on y.id = b""")
    db.execute(f"""
        create table z as select pane + o pane, pid, sum(c)::double z from (
          select pane, pid, count(*) c
          from (select pane, l, unnest(l) id from (select pane, list(id) l from hit group by pane, doc))
          join p on id = a where list_contains(l, b) group by all), range({panes}) t(o) group by all""")


def print_changes(db: duckdb.DuckDBPyConnection, job: Job) -> None:
    # Only pairs that occur together in the window can be above a threshold of 0 or more.
    every_pair = "(select pane, pid, coalesce(z, 0) z from n cross join p left join z using (pane, pid))"
    candidates = "z" if job.threshold >= 0 else every_pair
    changes = db.execute(f"""
        with up as materialized (
          select c.pane, pid from {candidates} c join p using (pid) join n on n.pane = c.pane
          join k x on x.pane = c.pane and x.id = a join k y on y.pane = c.pane and y.id = b
          where x.c < n and y.c < n
            and n*z - x.c*y.c > {job.threshold}::double * sqrt(x.c*(n-x.c)*y.c*(n-y.c)))
        select pane * {job.pane_seconds}, wa, wb, case when s > 0 then 'up' else 'down' end
        from (select pane, pid, sum(s) s
              from (select pane, pid, 1 s from up union all select pane + 1, pid, -1 from up) group by all)
        join p using (pid) where s != 0 and pane <= (select max(pane) from n) order by pane, pid""")
    for change in changes.fetchall():
        print(*change, sep=",")


def main(job: Job) -> None:
    db = duckdb.connect(
        config={"autoinstall_known_extensions": False, "threads": len(os.sched_getaffinity(0))}
    )
    db.execute("set enable_progress_bar = false")
    load(db, job)
    count(db, job.window_panes)
    print_changes(db, job)


if __name__ == "__main__":
    main(job_from_arguments())
