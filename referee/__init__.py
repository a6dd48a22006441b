"""Boards, rules, matches and fixtures. Pure: no pictures, clock, randomness or threads."""
