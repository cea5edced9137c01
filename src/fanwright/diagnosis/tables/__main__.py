"""`python -m fanwright.diagnosis.tables [SYSTEM]...` compiles these tables, or all of ours, into the user's cache."""

import os
import sys

from fanwright.diagnosis.tables.prebuilding import compile_whole
from fanwright.loading.loader import catalog, generic, load

if hasattr(os, "nice"):
    os.nice(10)
for name in sys.argv[1:] or (*generic(), *catalog()):
    compile_whole(load(name))
