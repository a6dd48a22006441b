"""Against the computer and with the guide, from simulated pictures of the kit."""

from dataclasses import replace

from device.table.solver import solve
from referee.lessons import guide_to, new_lessons
from tests.vision.games.striker.games import AT_LONG_SHOT, AT_SHOT, ball, cards, lay, time, watched
from touchline.simulator.picture.pieces import Placement

HARD = {"computer": "hard", "seed": 3}
COMPUTER_SHOOTS = [time(1), cards("feint", "super_pass"), ball("b1"), {"do": "take_aim"}]


def lay_one(table, face):
    card = lay(table, face, "home", table.near(table.layout.card_slots_mm.home, 5), table.draw.uniform(-9, 9))
    table.cards.append(("home", card))


def computer_plays(game):
    """Gives its taps. The simulator's own match is brought into step too."""
    taps = []
    while game.match.rules.computer_is_up(game.match.state):
        taps.append(game.match.rules.computer_move(game.match.state, solve))
        game.match = game.match.play(taps[-1]).match
    game.table.match = game.match
    return taps


def test_a_whole_match_against_the_computer_needs_no_tap():
    game, table = watched(settings={**HARD, "turns": 2, "head_start_home": 3}, start=None)
    table.toss("away")
    meant, seen_actions, told = [{"do": "start", "team": "away"}], [], set()
    for _ in range(20):
        seen = game.run(2 if table.keepers else 0.6)
        assert not seen.questions
        seen_actions += seen.actions
        told |= {hint.say.code for hint in seen.hints}
        computer_plays(game)
        rules, state = game.match.rules, game.match.state
        if game.match.over:
            break
        table.clear_cards()
        table.tidy_chips()
        if state.awaiting == "cards":
            table.move_time()
            meant += [time(state.turn + 1), {"do": "lay", "card": state.hands.home[-1]}]
            lay_one(table, meant[-1]["card"])
        elif state.awaiting == "ball":
            meant.append(ball(max(rules.reach(state))))
            table.move_ball(meant[-1]["to"])
        elif state.awaiting == "bonus":
            meant.append({"do": "bonus", "pick": "drop_keeper"})
            table.bonus("drop_keeper")
        elif count := rules.keepers_to_place(state):
            meant.append({"do": "lay", "keepers": ["left", "right"][:count]})
            table.place_keepers(*meant[-1]["keepers"])
        else:
            meant.append({"do": "lay", "aim": "right"})
            lay_one(table, "right")
    assert game.match.over
    assert seen_actions == meant
    assert "ball_belongs" in told


def test_the_computer_shoots_once_all_the_keepers_stand():
    game, table = watched(COMPUTER_SHOOTS, settings=HARD, start="away")
    table.place_keepers("left")
    assert game.run(2).actions == []
    table.place_keepers("centre")
    assert game.run(2).actions == [{"do": "lay", "keepers": ["left", "centre"]}]


def test_a_shot_card_counts_when_it_shows_its_face():
    game, table = watched(AT_SHOT, settings=HARD)
    table.lay_shot("left")
    assert game.run().actions == []
    table.turn_shot()
    assert game.run().actions == [{"do": "lay", "aim": "left"}]


def test_the_next_card_passes_up_a_long_shot():
    game, table = watched(AT_LONG_SHOT, settings=HARD)
    lay_one(table, "feint")
    assert game.run().actions == [{"do": "play_on"}, {"do": "lay", "card": "feint"}]


def test_a_card_left_lying_counts_once_and_its_twin_on_top_counts_again():
    game, table = watched([time(1)], settings=HARD)
    lay_one(table, "pass")
    assert game.run().actions == [{"do": "lay", "card": "pass"}]
    game.tap(cards("pass", "pass"))
    table.match = game.match
    table.move_time()
    assert game.run().actions == [time(2)]
    lay_one(table, "pass")
    assert game.run().actions == [{"do": "lay", "card": "pass"}]


def test_clearing_a_pile_does_not_play_the_cards_that_it_uncovers():
    game, table = watched(settings=HARD)
    for face in ("pass", "super_pass", "dribble"):
        lay_one(table, face)
        assert game.run(0.6).actions == [{"do": "lay", "card": face}]
        game.tap(cards(face, face))
    table.clear_cards()
    assert game.run().actions == []


def test_a_card_that_was_played_before_is_refused_until_it_is_changed():
    game, table = watched([time(1), cards("super_pass", "pass"), time(2)], settings=HARD)
    lay_one(table, "super_pass")
    seen = game.run()
    assert (seen.calls, seen.hint.say.code) == (["refused"], "not_in_hand")
    table.clear_cards()
    lay_one(table, "feint")
    seen = game.run()
    assert (seen.actions, seen.hint) == ([{"do": "lay", "card": "feint"}], None)


def test_the_camera_ticks_off_each_chip_and_the_guide_follows_the_first_turn():
    game, table = watched(settings={"guided": True}, start=None)
    steps = [step for step in guide_to(game.match).set_out() if step.piece]
    chips = {step.piece: table.pieces[step.piece].last for step in steps}
    for kind, pose in chips.items():
        table.pieces[kind].set(0, replace(pose, present=False))

    def ticked():
        table.wait(0.8)
        *_, report = (game.observe(frame) for frame in table.frames())
        return [step.piece for step in steps if step.is_seen(report.pieces_mm)]

    assert ticked() == []
    for n, (kind, pose) in enumerate(chips.items(), 1):
        table.bring(Placement(pose.sprite, pose.at_mm), thing=table.pieces[kind])
        assert ticked() == list(chips)[:n]
    table.toss("home")
    table.move_time()
    table.show("dribble", "pass")
    table.move_ball("d1")
    taught = [lesson.code for ruling in game.run().rulings for lesson in new_lessons(ruling.match)]
    assert taught == ["clock", "guess", "different_kinds", "dribble", "bonus", "mark_bonus"]
