"""How often each colour of the die came up."""

from referee.billon.rulebook import colour_name
from referee.messages import Message
from referee.survey import Survey

DIE_COLOURS = Survey(
    title=Message("survey", "How often did each colour come up on the die?"),
    outcome=lambda action, _before: action["colour"] if action["do"] == "roll" else None,
    label=colour_name,
    usual_outcomes=("red", "blue", "yellow", "purple", "black", "green"),
    questions=(
        Message("survey", "Which colour came up most often? Which least?"),
        Message("survey", "How many rolls were there in all?"),
        Message("survey", "With a fair die, about how often should each colour come up?"),
    ),
)
