"""What the ``coursekit`` command does. The command is the public interface; these modules are not.

``start`` and ``init``
    workspace
``release``
    notebook → sheet → release
``check``
    matching → runner → kernel, reported by progress
``grade``
    submissions → matching → runner → kernel in a sandbox → folder → marks → scores → pages and
    gradebook, directed by grading
"""
