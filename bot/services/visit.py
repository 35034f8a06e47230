"""One person's request: who asks, who will see the answer, and what their words refer to."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from bot.core.board import Board
from bot.core.catalog import find_board, find_problem
from bot.core.errors import Mistake
from bot.core.model import Person, Submission
from bot.core.results import Results
from bot.core.snapshot import Snapshot
from bot.core.text import plain
from bot.core.words.misreadings import NotUnderstood
from bot.core.words.reader import read
from bot.core.words.terms import Wants, Words
from bot.core.words.vocabulary import Vocabulary
from bot.services.code_gate import CodeGate
from bot.services.container import Services
from bot.sources.kernelbot.database import SourceDatabase

GONE = "That is no longer there. Run the command again to see what is."


@dataclass(frozen=True)
class Caller:
    """Who asks, and where."""

    user_id: int
    guild_id: int | None  # None outside a server
    channel_id: int | None
    upload_limit: int  # bytes in one file
    server_name: Callable[[int], str | None] = lambda _guild_id: None  # of any server that the bot is in


class Visit:
    """All that a feature may ask while it answers one request."""

    def __init__(
        self, services: Services, caller: Caller, snapshot: Snapshot, *, private: bool, asked: set[int] | None = None
    ) -> None:
        self.services = services
        self.caller = caller
        self.snapshot = snapshot
        self.private = private  # whether only the caller will see the reply
        # The problems looked up so far, which the reply's labels are about.
        self.asked = set() if asked is None else asked
        self.code = CodeGate(services, snapshot, caller.user_id, private=private)

    async def wait_for_results(self) -> None:
        """For a command that started without them."""
        self.snapshot = await self.services.feed.snapshot()
        self.code.snapshot = self.snapshot

    @property
    def source(self) -> SourceDatabase:
        return self.services.feed.source

    @property
    def now(self) -> datetime:
        return self.services.feed.now()

    @property
    def user_id(self) -> int:
        """The only identity that grants anything."""
        return self.caller.user_id

    @property
    def me(self) -> Person | None:
        """Who `me` means. A link is unverified, so this must never decide what someone may see."""
        return self.snapshot.people.me(self.user_id, self.services.state.linked_to(self.user_id))

    # What people type.

    @property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.snapshot, self.services.settings.competitions)

    def read(self, line: str | None, wants: Wants) -> Words:
        """Sorts a command's bare text. The methods below resolve each part."""
        try:
            return read(line or "", wants, self.vocabulary)
        except NotUnderstood as mistake:
            # Asking about a problem that is still loading hurries it, and the name may come with it.
            if mistake.rest.problem:
                _ranked(self.find_results(mistake.rest.problem))
            raise

    def find_results(self, problem: str) -> Results:
        return self.results(find_problem(problem, self.snapshot.problems).id)

    def find_board(self, problem: str, gpu: str | None) -> Board:
        return find_board(_ranked(self.find_results(problem)), gpu)

    def find_person(self, typed: str) -> Person:
        if typed.strip().lower() != "me":
            return self.snapshot.people.find(typed)
        if self.me is None:
            raise Mistake(
                "Your Discord account has no submissions. Give a name instead, "
                "or use `/link` if you compete under a GitHub or Google login."
            )
        return self.me

    def word_for(self, person: Person) -> str:
        """For a hint that can be typed as it stands."""
        return self.vocabulary.word_for(person) or "NAME"

    # What buttons carry.

    def results(self, problem_id: int) -> Results:
        if results := self.snapshot.results.get(problem_id):
            self.asked.add(problem_id)
            return results
        raise Mistake(GONE)

    def board(self, problem_id: int, gpu_key: str) -> Board:
        for board in _ranked(self.results(problem_id)).boards:
            if board.key == gpu_key:
                return board
        raise Mistake(GONE)

    def person(self, key: str) -> Person:
        if person := self.snapshot.people.by_key(key):
            if person.is_unidentified and not self.asked:  # so that the reply says that their history is missing
                index = self.snapshot.people.index_of(person)
                self.asked.update(id_ for id_, results in self.snapshot.results.items() if results.activity(index))
            return person
        raise Mistake(GONE)

    def submission(self, submission_id: int) -> Submission:
        if submission := self.snapshot.submission(submission_id):
            self.asked.add(submission.problem.id)
            return submission
        raise Mistake(
            f"No submission has the submission id {plain(str(submission_id))}. "
            "Type a name to pick from that person's bests, or use `/code` if it is a code id."
        )


def _ranked(results: Results) -> Results:
    """An empty board must not pass for one that nobody has entered."""
    if results.problem.is_loading and not len(results.submissions):
        raise Mistake(f"The ranking of **{plain(results.problem.name)}** is next in line. Try again in a few seconds.")
    return results
