"""The waits that the parts of the Striker watcher share."""

SETTLE_S = 0.09
"""What has lain still this long has been put down. It outlasts a frame that a camera sends twice."""
HELD_STILL_S = 0.4
"""What a hand touches must lie this long to be worth a look. A fan or a passing hand seldom does."""
HOVER_S = 0.9
"""A hand that has business at a place comes, pauses and goes within this time. One that stays is hovering."""
ASK_AFTER_S = 2.7
"""How long a doubt may wait to clear itself up, so that it is asked within 3 s even on a slow box."""
IDLE_S = 8.0
"""After this long with nothing played, the players have stopped."""
AT_ONCE_S = 0.75
"""Two cards that are laid within this time of each other were laid at once."""
TOGETHER_S = 1.5
"""One movement of the hands: laying the two cards of a turn, turning a card over, or pushing it aside."""
