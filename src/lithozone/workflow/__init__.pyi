from .window_cnn import explain_window_cnn as explain_window_cnn
from .window_cnn import pick_with_windows as pick_with_windows
from .field_run import Results as Results
from .field_run import run as run
from .tops_step import TOPS_MODEL as TOPS_MODEL
