"""What is made of a past match only when somebody asks: a clip of a goal, and a report to print."""

from collections.abc import Callable

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from device.storage.journal import Journal, MatchRecord
from device.storage.names import is_of_a_class
from device.watching.replays import Replays
from referee.geometry import SIDES
from referee.messages import Message
from web.common.downloads import download
from web.common.guard import Denied
from web.common.languages import say, translator
from web.history.clips import GoalClip, can_be_written
from web.history.exports import SIDE_NAMES, team_name
from web.history.games import story_of

NO_SUCH_GOAL = Message("no_such_goal", "That goal is not in the match.")
NOT_FILMED = Message("not_filmed", "The camera's picture of that goal is no longer in memory.")


def add_keepsakes(
    pages: Blueprint,
    journal: Callable[[], Journal],
    record_of: Callable[[str], MatchRecord],
    replays: Replays | None,
) -> None:
    @pages.get("/history/<match_id>/print")
    def printable(match_id: str) -> ResponseReturnValue:
        record = record_of(match_id)
        story = story_of(record, journal().entries(match_id))
        return render_template("history/print.html", record=record, story=story)

    @pages.get("/api/matches/<match_id>/goals/<int:number>.mp4")
    def clip(match_id: str, number: int) -> ResponseReturnValue:
        record = record_of(match_id)
        story = story_of(record, journal().entries(match_id))
        goal = next((goal for goal in story.goals() if goal.number == number), None)
        if goal is None:
            raise Denied(404, NO_SUCH_GOAL)
        names = {side: say(SIDE_NAMES[side]) for side in SIDES}
        if not is_of_a_class(record.setup):  # A clip is passed on, and a pupil's name must not go with it.
            names |= {side: name for side in SIDES if can_be_written(name := team_name(record, side))}
        goal_clip = GoalClip(story, goal, names, translator())
        file_name = f"touchline-{record.began[:10]}-{match_id[:4]}-goal-{story.goals().index(goal) + 1}.mp4"
        if request.args.get("camera") != "1":
            return download(goal_clip.drawn(), file_name, "video/mp4")
        if replay := replays and replays.of_goal(match_id, number):
            return download(goal_clip.filmed(replay), file_name, "video/mp4")
        raise Denied(404, NOT_FILMED)
