"""Answers a request for someone's profile, from memory."""

from bot.core.requests import Profile
from bot.features.profile.page import profile_page
from bot.features.profile.reply import profile_reply
from bot.features.profile.value import ProfilePage
from bot.services.answers import answers
from bot.services.visit import Visit


@answers(Profile, profile_reply)
async def look_up(request: Profile, visit: Visit) -> ProfilePage:
    """One page of the boards that a person has entered."""
    return profile_page(request, visit.snapshot, visit.person(request.person), visit.now)
