"""What the ``coursekit`` command does. The command is the public interface; these modules are not.

``start`` and ``init``
    workspace
``release``
    notebook → sheet → release
``check``
    matching → runner → kernel → verdicts, reported by progress
``grade``
    archive → submissions → results, which takes each through matching → runner → kernel in a
    sandbox; all directed by grading, and stored in a folder. Then report puts marks and results
    together as scores, and writes the pages and the gradebook.
"""
