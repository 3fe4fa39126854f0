"""Each model as a Hypothesis state machine, with the same operations, guards and arguments."""

import json
from string import ascii_lowercase

from hypothesis import strategies as st
from hypothesis.stateful import (
    Bundle,
    MultipleResults,
    RuleBasedStateMachine,
    consumes,
    multiple,
    precondition,
    rule,
)
from transports import Command, Http, Lines

# Nearly statewise's `text`, which also keeps clear of what looks like a flag or a hidden file.
TEXT = st.text(st.characters(exclude_categories=["C"], exclude_characters="/\\~"), min_size=1)
WORDS = st.text(ascii_lowercase, min_size=1, max_size=3)
OPEN_HOURS = range(9, 17)
HOURS = st.integers(OPEN_HOURS[0], OPEN_HOURS[-1])


class TinyDb(RuleBasedStateMachine):
    ids: Bundle[int] = Bundle("ids")

    def __init__(self, program: Lines) -> None:
        super().__init__()
        self.program = program
        self.records: list[dict[str, object]] = []

    @rule(target=ids, name=TEXT)
    def insert(self, name: str) -> int:
        id: int = self.program.send("insert", name=name)
        self.records.append({"id": id, "name": name})
        return id

    @rule(id=ids, name=TEXT)
    def update(self, id: int, name: str) -> None:
        self.program.send("update", id=id, name=name)
        next(record for record in self.records if record["id"] == id)["name"] = name

    @rule(id=consumes(ids))
    def remove(self, id: int) -> None:
        self.program.send("remove", id=id)
        self.records = [record for record in self.records if record["id"] != id]

    @rule(name=TEXT)
    def search(self, name: str) -> None:
        expected = [record["id"] for record in self.records if record["name"] == name]
        assert self.program.send("search", name=name) == expected

    @rule()
    def all(self) -> None:
        assert self.program.send("all") == self.records

    @rule()
    def len(self) -> None:
        assert self.program.send("len") == len(self.records)

    @rule()
    def reopen(self) -> None:
        self.program.send("reopen")


class SqliteUtils(RuleBasedStateMachine):
    rowids: Bundle[int] = Bundle("rowids")

    def __init__(self, program: Command) -> None:
        super().__init__()
        self.program = program
        self.names: dict[int, str] = {}
        program.run("create-table", "data.db", "items", "name", "text")

    @rule(target=rowids, name=TEXT)
    def insert(self, name: str) -> int:
        self.program.run("insert", "data.db", "items", "-", stdin=json.dumps({"name": name}))
        rowid = max(self.names, default=0) + 1
        self.names[rowid] = name
        return rowid

    @rule(rowid=consumes(rowids))
    def delete(self, rowid: int) -> None:
        query = "delete from items where rowid = :id"
        self.program.run("query", "data.db", query, "--param", "id", str(rowid))
        del self.names[rowid]

    @rule()
    def transform(self) -> None:
        self.program.run("transform", "data.db", "items", "--not-null", "name")

    @rule()
    def list(self) -> None:
        rows = self.program.run("query", "data.db", "select rowid, name from items order by rowid")
        expected = [{"rowid": rowid, "name": name} for rowid, name in self.names.items()]
        assert json.loads(rows) == expected


class Editor(RuleBasedStateMachine):
    def __init__(self, program: Lines) -> None:
        super().__init__()
        self.program = program
        self.versions = [""]
        self.at = 0

    def edit(self, text: str) -> None:
        self.at += 1
        self.versions[self.at :] = [text]

    @rule(word=WORDS)
    def type(self, word: str) -> None:
        self.program.send("type", word=word)
        self.edit(self.versions[self.at] + word)

    @precondition(lambda self: self.versions[self.at] != "")
    @rule()
    def backspace(self) -> None:
        self.program.send("backspace")
        self.edit(self.versions[self.at][:-1])

    @rule()
    def undo(self) -> None:
        self.program.send("undo")
        self.at = max(self.at - 1, 0)

    @rule()
    def redo(self) -> None:
        self.program.send("redo")
        self.at = min(self.at + 1, len(self.versions) - 1)

    @rule()
    def show(self) -> None:
        assert self.program.send("show") == {"text": self.versions[self.at]}


class Bookings(RuleBasedStateMachine):
    ids: Bundle[int] = Bundle("ids")

    def __init__(self, program: Http) -> None:
        super().__init__()
        self.program = program
        self.hours: dict[int, int] = {}

    def status_for(self, hour: int) -> int:
        return 409 if hour in self.hours.values() else 200

    @rule(target=ids, hour=HOURS)
    def book(self, hour: int) -> MultipleResults[int]:
        status, booking = self.program.request("POST", "/bookings", hour=hour)
        assert status == self.status_for(hour)
        if status != 200:
            return multiple()
        self.hours[booking["id"]] = hour
        return multiple(booking["id"])

    @rule(id=ids, hour=HOURS)
    def move(self, id: int, hour: int) -> None:
        status, _ = self.program.request("PUT", f"/bookings/{id}", hour=hour)
        assert status == self.status_for(hour)
        if status == 200:
            self.hours[id] = hour

    @rule(id=consumes(ids))
    def cancel(self, id: int) -> None:
        assert self.program.request("DELETE", f"/bookings/{id}") == (200, None)
        del self.hours[id]

    @rule(id=ids)
    def show(self, id: int) -> None:
        assert self.program.request("GET", f"/bookings/{id}") == (200, {"hour": self.hours[id]})

    @rule()
    def free(self) -> None:
        expected = [hour for hour in OPEN_HOURS if hour not in self.hours.values()]
        assert self.program.request("GET", "/free") == (200, expected)


class Notes(RuleBasedStateMachine):
    """Draws names from the model, since a bundle would hold a note once for each write."""

    def __init__(self, program: Command) -> None:
        super().__init__()
        self.program = program
        self.notes: dict[str, str] = {}
        self.trash: dict[str, str] = {}

    @rule(name=st.sampled_from(["home", "work", "ideas"]), words=WORDS)
    def write(self, name: str, words: str) -> None:
        self.program.run("write", name, words)
        self.notes[name] = words

    @precondition(lambda self: bool(self.notes))
    @rule(data=st.data())
    def delete(self, data: st.DataObject) -> None:
        name = data.draw(st.sampled_from(list(self.notes)))
        self.program.run("delete", name)
        self.trash[name] = self.notes.pop(name)

    @precondition(lambda self: bool(self.trash))
    @rule(data=st.data())
    def restore(self, data: st.DataObject) -> None:
        name = data.draw(st.sampled_from(list(self.trash)))
        self.program.run("restore", name)
        self.notes[name] = self.trash.pop(name)

    @rule()
    def empty_trash(self) -> None:
        self.program.run("empty-trash")
        self.trash.clear()

    @rule()
    def list(self) -> None:
        assert json.loads(self.program.run("list")) == self.notes
