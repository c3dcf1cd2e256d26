"""The test that every exercise gets."""


def assert_marks(exercise, right=(), wrong=(), unfinished=()):
    """Check the solution, other `right` forms, and two or more `wrong` answers.

    Each wrong answer is paired with words that its feedback must hold.
    """
    assert len(wrong) >= 2, "Give two typical wrong answers."
    cases = [(answer, "correct", "") for answer in (exercise.solution, *right)]
    cases += [(answer, "wrong", words) for answer, words in wrong]
    cases += [(answer, "unfinished", "") for answer in unfinished]
    cases += [(..., "untouched", ""), ({"not": "an answer"}, "unreadable", "")]
    for answer, status, words in cases:
        feedback = exercise.check(answer)
        assert feedback.status == status, f"{answer} got: {feedback}"
        assert words in repr(feedback), f"{answer} got: {feedback}"
