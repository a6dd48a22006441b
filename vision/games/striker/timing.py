"""The waits that the parts of the Striker watcher share."""

SETTLE_S = 0.09
"""What has lain still this long has been put down. It outlasts a frame that a camera sends twice."""
UNSEEN_HAND_S = 0.8
"""A hand may come and go in a longer gap between frames. In a shorter one, only a bump moves pieces."""
ASK_AFTER_S = 2.4
"""How long a doubt may wait to clear itself up. With the time to be read, it is asked within 3 s."""
IDLE_S = 8.0
"""After this long with nothing played, the players have stopped, or have not heeded a hint."""
TOGETHER_S = 1.5
"""One movement of the hands: laying the two cards of a turn, turning a card over, or pushing it aside."""
