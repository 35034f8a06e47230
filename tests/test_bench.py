from bench.measure import Report


def test_only_a_broken_promise_fails_the_benchmark():
    report = Report()
    report.add("An aim", "3 s", "2 s", met=False)
    report.speed("A promise", [0.001], 1, 100, is_promised=True)
    assert report.passed
    report.speed("Another", [0.02], 1, 100, is_promised=True)
    assert not report.passed
    assert [row[-1] for row in report.rows] == ["missed", "kept", "BROKEN"]
