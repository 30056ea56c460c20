"""Peak memory over 2,000 scenarios in one process, each with a shape never seen before."""

import resource

import sim
from benchmarks.fixtures.shapes import block


def measure():
    peaks = []
    for number in range(2000):
        steps = [{"place": "plinth"}, {"place": "tiger"}]
        sim.run({"pieces": {"plinth": block(60 + number / 100, 10)}, "step": steps})
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return {"peak_2000_over_200": round(peaks[-1] / peaks[199], 3)}
