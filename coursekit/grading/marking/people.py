"""What the download and the gradebook say about each student, apart from the work."""

from dataclasses import asdict, dataclass, field

from coursekit.grading.lms.gradebook import Gradebook
from coursekit.grading.marking.confirmed_ids import ConfirmedIds
from coursekit.grading.marking.folder import GradingFolder
from coursekit.grading.marking.roster import Roster


@dataclass
class Person:
    """A student or a team. ``aliases`` are their logins, addresses and names in a gradebook."""

    id: str = ""
    late: bool | None = None  # None: nothing says
    aliases: list[str] = field(default_factory=list)


def people_of(
    folder: GradingFolder, roster: Roster, gradebook: Gradebook | None, ids: ConfirmedIds
) -> dict[str, Person]:
    """Everyone by key. What a gradebook has told is kept for the runs that are given none."""
    people = {}
    for key, name in roster.names.items():
        people[key] = person = Person(**folder.state.get("people", {}).get(key, {}))
        if submission := roster.present.get(key):
            person.id = person.id or submission.id
            person.late = person.late if submission.late is None else submission.late
        if gradebook and (rows := gradebook.rows_of(name, key)[0]):
            person.id = " ".join(map(gradebook.id_of, rows))
            person.aliases = sorted({alias for row in rows for alias in gradebook.aliases(row)})
            if statuses := [gradebook.is_late(row) for row in rows if gradebook.status(row)]:
                # A team's members can have different deadlines.
                person.late = any(statuses) or (None if None in statuses else False)
    folder.remember(people={key: asdict(person) for key, person in people.items()})
    for key, name in roster.names.items():  # not kept here, so that the table alone decides
        people[key].aliases += ids.of(name)
    return people
