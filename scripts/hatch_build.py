"""Put the notebooks into the wheel, from where ``coursekit init`` copies them."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class CourseHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # An editable install reads the checkout's own. A second copy would go stale, and would
        # lie where the grader's sandbox does not know to hide it.
        if version != "editable":
            for folder in ("notebooks", "exercises", "solutions"):
                build_data["force_include"][folder] = f"coursekit/course/{folder}"
