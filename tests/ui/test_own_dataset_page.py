from core.store.filters import Filter
from core.ui.runs import jobs
from tests.support.servers import until

TABLE = b"Question,answer,expected,line\nWho steers?,Ada,Bob,a\n,x,y,a\nWho rows?,Cy,Di,b\nWho bails?,Ed,Flo,b\n"


def test_an_upload_is_previewed_run_and_resumed_without_its_file(asking, page, endpoint, store):
    endpoint.always("I don't know.")
    shown = asking("runs")
    shown.widget("button_group", "Where the questions come from").set_value("Your own dataset")
    shown.run().app.file_uploader[0].set_value(("crew.csv", TABLE, "text/csv"))
    assert "the gold column could be any of 'answer', 'expected'" in shown.run().text
    shown.widget("selectbox", "Gold column").set_value("expected")
    shown.widget("number_input", "Cap on calls").set_value(1)
    assert "3 trials, 0 of them done. 3 calls to make" in shown.run().text
    assert [frame.value["Row"].tolist() for frame in shown.app.dataframe] == [[2, 4, 5], [3]]
    shown.click("Start")
    until(lambda: "1 of 3 trials are done" in shown.run().text)
    jobs._jobs.clear()  # as after a restart
    restarted = page("runs").click("Resume")
    until(lambda: "3 of 3 trials are done" in restarted.run().text)
    assert sorted(trial.gold for trial in store.find(Filter(run=("crew",)))) == ["Bob", "Di", "Flo"]


def test_a_visitor_cannot_upload_a_dataset(hosted, page):
    shown = page("runs")
    assert "Only the owner can start a run" in shown.text
    assert not shown.app.file_uploader
