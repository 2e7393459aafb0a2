import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pdfexorcist_assets.review.memo import Memo


def test_work_is_done_once_for_many_and_holds_up_no_other_key():
    memo, started, release, made = Memo(2), threading.Event(), threading.Event(), []

    def slow():
        made.append(1)
        started.set()
        release.wait(30)
        return "slow"

    with ThreadPoolExecutor(3) as pool:
        answers = [pool.submit(memo.get, "a", slow) for _ in range(3)]
        started.wait(30)
        assert memo.get("b", lambda: "quick") == "quick"
        assert not any(answer.done() for answer in answers)
        release.set()
    assert ([answer.result() for answer in answers], made) == (["slow"] * 3, [1])


def test_neither_none_nor_an_error_is_remembered():
    memo = Memo(1)
    assert memo.get("a", lambda: None) is None
    with pytest.raises(ZeroDivisionError):
        memo.get("a", lambda: 1 / 0)
    assert (memo.get("a", lambda: 1), memo.get("a", lambda: 2)) == (1, 1)
