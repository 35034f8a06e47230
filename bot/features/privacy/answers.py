"""What /privacy and its buttons do."""

from bot.core.errors import Mistake, SetupError, Unavailable
from bot.core.requests import AskToDeleteMyData, DeleteMyData, ShowMyData
from bot.features.privacy.reply import deleted_reply, overview_reply, question_reply
from bot.features.privacy.store import PersonalRows, forget_person, read_personal_rows
from bot.features.privacy.value import (
    DataDeleted,
    DeletionQuestion,
    FollowedInDm,
    HostContact,
    JoinedGroup,
    LinkedCompetitor,
    PersonalData,
    PrivacyOverview,
)
from bot.services.answers import answers
from bot.services.visit import Visit

_NOT_YOURS = "That button was not meant for you, so nothing was done. `/privacy` shows your own data."


@answers(ShowMyData, overview_reply)
async def show(_request: ShowMyData, visit: Visit) -> PrivacyOverview:
    """What is stored about the caller."""
    _check_private(visit)
    try:
        state = await visit.services.state.require()
        rows = await read_personal_rows(state, visit.user_id)
    except (Mistake, SetupError, Unavailable):
        # The rest, and the contact above all, is still worth having.
        return PrivacyOverview(None, _host(visit))
    return PrivacyOverview(_with_names(rows, visit), _host(visit))


@answers(AskToDeleteMyData, question_reply)
async def ask(_request: AskToDeleteMyData, visit: Visit) -> DeletionQuestion:
    """What the caller should know before they confirm."""
    _check_private(visit)
    state = await visit.services.state.require()
    rows = await read_personal_rows(state, visit.user_id)
    return DeletionQuestion(visit.user_id, has_link=bool(rows.link))


@answers(DeleteMyData, deleted_reply)
async def delete(request: DeleteMyData, visit: Visit) -> DataDeleted:
    """Deletes all that is stored about the caller, if it was they who were asked."""
    if request.confirmed_by != visit.user_id:
        raise Mistake(_NOT_YOURS)
    state = await visit.services.state.require()
    await forget_person(state, visit.user_id)
    visit.code.forget_own_analyses()
    return DataDeleted(_host(visit))


def _check_private(visit: Visit) -> None:
    if not visit.private:
        raise Mistake("Your data is shown only to you. Use `/privacy`.")


def _host(visit: Visit) -> HostContact:
    settings = visit.services.settings
    return HostContact(settings.privacy_url, settings.contact)


def _with_names(rows: PersonalRows, visit: Visit) -> PersonalData:
    """Adds what names are known. The snapshot may still be empty."""
    return PersonalData(
        link=_competitor(rows.link, visit) if rows.link else None,
        has_overtake_dms=rows.has_overtake_dms,
        followed=[_followed(problem_id, visit) for problem_id in rows.followed],
        bookmarked_problems=rows.bookmarked_problems,
        unsent_messages=rows.unsent_messages,
        joined_groups=[_joined(guild_id, id_, visit) for guild_id, id_ in rows.joined_groups.items()],
        other_groups=rows.other_groups,
        digest_times=rows.digest_times,
        blocked_at=rows.blocked_at,
    )


def _competitor(competitor_id: str, visit: Visit) -> LinkedCompetitor:
    return LinkedCompetitor(competitor_id, visit.snapshot.people.by_id(competitor_id))


def _followed(problem_id: int | None, visit: Visit) -> FollowedInDm:
    results = None if problem_id is None else visit.snapshot.results.get(problem_id)
    return FollowedInDm(problem_id, results.problem if results else None)


def _joined(guild_id: int, competitor_id: str, visit: Visit) -> JoinedGroup:
    is_through_link = competitor_id != str(visit.user_id)
    joined_as = _competitor(competitor_id, visit) if is_through_link else None
    return JoinedGroup(guild_id, visit.caller.server_name(guild_id), joined_as)
