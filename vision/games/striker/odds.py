"""What a sign is worth when explanations of a card are weighed against each other.

A sign adds a cost to the explanation that it speaks against: the logarithm of how much rarer the sign is if
that explanation is true. The cheapest explanation wins.
"""

SLIGHT = 1.0
"""About 1 in 3. Explanations that are nearer than this are tied."""
FAIR = 2.0
"""About 1 in 7."""
STRONG = 3.0
"""About 1 in 20."""
DECISIVE = 5.0
"""About 1 in 150."""
