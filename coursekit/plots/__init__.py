"""The figures of the lessons. Each function draws on the Matplotlib Axes that it is given."""

import lazy_loader

# __init__.pyi lists the names. Each is imported at its first use, because loading Matplotlib would
# be a third of the work of grading a sheet, whose tests draw nothing.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
