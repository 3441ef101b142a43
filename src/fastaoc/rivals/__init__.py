"""Someone else's solver, as an object that maps inputs to answers or to a failure.

This module is the only door: other packages import these names, and none of the modules below.
Three questions are kept apart, and being right never settles how a solver is run.

discovery/  How is it run? From what the user named to a `Rival`
answers/    What did it answer? Where the answers are in its output
results     Is that right? A run's result, and that against the expected answers

rival       the settled solver
launch      how one of its programs is started and fed
limits      every time limit, and the clock
running/    builds, the temporary copy of the user's folders, and processes
child/      what runs inside a Python solver's own process
"""

from fastaoc.rivals.answers.candidates import count_numbers
from fastaoc.rivals.answers.places import Place
from fastaoc.rivals.child.journal import WATCH_NUMBA
from fastaoc.rivals.child.lookup import UNSET
from fastaoc.rivals.child.meter import Stopwatch
from fastaoc.rivals.discovery.folders import solvers_in
from fastaoc.rivals.discovery.overrides import RUN_AS, Overrides
from fastaoc.rivals.discovery.probes import with_line_ends
from fastaoc.rivals.discovery.solver import Discovery
from fastaoc.rivals.discovery.targets import InPlace, Solver, name_of
from fastaoc.rivals.launch import TAKES, parts_in_words
from fastaoc.rivals.limits import Deadline, Limits
from fastaoc.rivals.results import Failure, Kind, Trial, Usage, Verdict
from fastaoc.rivals.rival import Rival, from_command, from_function
from fastaoc.rivals.running.commands import FILE, NEW_FOLDER, is_command
from fastaoc.rivals.running.workspace import Cancelled, Workspace, open_workspace
