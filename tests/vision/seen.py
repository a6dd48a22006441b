"""What a watcher said, by the codes of its messages."""


def asked(seen):
    return [question.ask.code for question in seen.questions]


def hinted(seen):
    return [hint.say.code for hint in seen.hints]


def labels(question):
    return [answer.label.code for answer in question.answers]
