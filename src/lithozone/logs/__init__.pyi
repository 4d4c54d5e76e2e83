from .cleaning import cleaned as cleaned
from .cleaning import pauta as pauta
from .derived import Petrophysics as Petrophysics
from .derived import petrophysics as petrophysics
from .derived import with_derived as with_derived
from .filled import FilledLogs as FilledLogs
from .filled import fill as fill
from .filling import CurveFiller as CurveFiller
