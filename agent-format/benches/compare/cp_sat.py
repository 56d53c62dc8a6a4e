"""The least travel for a day's problem, proved by OR-Tools CP-SAT. The benchmark runs it beside `oitin arrange`."""

import json
import sys
from pathlib import Path

from ortools.sat.python import cp_model


def least_travel(windows: list[list[int]], travel: list[list[int]]) -> int:
    """Place 0 is the base. Each other takes one minute, and starts within its window."""
    model = cp_model.CpModel()
    starts = [model.new_int_var(first, last, f"start{place}") for place, (first, last) in enumerate(windows)]
    arcs = []
    for origin, row in enumerate(travel):
        for destination, minutes in enumerate(row):
            if origin == destination:
                continue
            is_taken = model.new_bool_var(f"arc{origin}-{destination}")
            arcs.append((origin, destination, is_taken))
            if destination:
                model.add(starts[destination] >= starts[origin] + min(origin, 1) + minutes).only_enforce_if(is_taken)
    model.add_circuit(arcs)
    model.minimize(sum(travel[origin][destination] * is_taken for origin, destination, is_taken in arcs))
    solver = cp_model.CpSolver()
    if solver.solve(model) != cp_model.OPTIMAL:
        sys.exit("no optimum was proved")
    return round(solver.objective_value)


if __name__ == "__main__":
    problem = json.loads(Path(sys.argv[1]).read_text())
    print(least_travel(problem["windows"], problem["travel"]))
