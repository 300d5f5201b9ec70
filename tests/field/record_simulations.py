#!/usr/bin/env python3
"""Records Debian's simulation programs, and fails on an alarm or if recording changes what they compute.

usage: record_simulations.py CLI lammps|gromacs|espresso...

The last needs the packages quantum-espresso and quantum-espresso-data.
"""
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SALT = """units metal
atom_style charge
lattice sc 2.82
region box block 0 8 0 8 0 8
create_box 2 box
create_atoms 1 box
mass * 30
variable sign atom 1-2*((round(x/2.82)+round(y/2.82)+round(z/2.82))%2)
set group all charge v_sign
pair_style lj/cut/coul/long 8
pair_coeff * * 0.01 2.5
kspace_style pppm 1e-4
velocity all create 300 1
fix 1 all nve
thermo 5
run 20
"""

WATER = '#include "oplsaa.ff/forcefield.itp"\n#include "oplsaa.ff/spce.itp"\n[ system ]\nWater\n[ molecules ]\n'
DYNAMICS = "nsteps = 50\ndt = 0.001\ncoulombtype = PME\nrcoulomb = 0.9\nrvdw = 0.9\nnstenergy = 10\nnstlog = 10\n"

SILICON = """&control pseudo_dir='/usr/share/espresso/pseudo' /
&system ibrav=2, celldm(1)=10.2, nat=2, ntyp=1, ecutwfc=16 /
&electrons /
ATOMIC_SPECIES
Si 28.086 Si.pz-vbc.UPF
ATOMIC_POSITIONS alat
Si 0 0 0
Si 0.25 0.25 0.25
K_POINTS automatic
2 2 2 1 1 1
"""

# Each has its files, what prepares it, its command, and the lines of its output that hold its results.
SIMULATIONS = {
    "lammps": ({"in.salt": SALT}, "true", "lmp -in in.salt -log none", r"^ +\d+ +\d.*"),
    "gromacs": (
        {"topol.top": WATER, "grompp.mdp": DYNAMICS},
        "gmx solvate -cs -box 2.2 -o conf.gro -p topol.top && gmx grompp",
        "gmx mdrun -nt 1 -reprod -notunepme && cat confout.gro",
        r"^ +\d+SOL.*",
    ),
    "espresso": ({"si.in": SILICON}, "true", "pw.x -in si.in", r".*total energy +=.*"),
}


def is_recorded_well(cli, name, folder):
    files, preparation, command, results = SIMULATIONS[name]
    for file, text in files.items():
        (folder / file).write_text(text)

    def run(*words):
        return subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)

    run("sh", "-c", preparation).check_returncode()
    alone = re.findall(results, run("sh", "-c", command).stdout, re.M)
    recorded = run(cli, "record", "--json", "--capture", "r.h5", "--budget", "0", "--", "sh", "-c", command)
    is_unchanged = bool(alone) and re.findall(results, recorded.stderr, re.M) == alone
    print(f"{name}: {json.loads(recorded.stdout)['message']}", "" if is_unchanged else "Its results have changed.")
    print(*run(cli, "info", "r.h5").stdout.splitlines()[:6], sep="\n", flush=True)
    return is_unchanged and recorded.returncode == 0


def main(cli, *names):
    outcomes = []
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            outcomes.append(is_recorded_well(Path(cli).resolve(), name, Path(folder)))
    sys.exit(not all(outcomes))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
