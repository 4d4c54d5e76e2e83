from .edits import EDITS_FILE as EDITS_FILE
from .edits import Edit as Edit
from .edits import read_edits as read_edits
from .edits import with_edits as with_edits
from .edits import write_edits as write_edits
