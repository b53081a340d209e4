"""Someone who edits a draft in the editor's forms, as a browser sends them."""

from autograde.course.drafts import new_draft


class OpenForm:
    """One tab of the editor. `boxes` has what its form would send."""

    def __init__(self, page):
        self.page, self.visitor = page, page.staff
        self.element = page.root.get_element_by_id("editor")
        self.boxes = dict(self.element.form_values())
        for box in self.element.iter("textarea"):
            self.boxes[box.name] = (box.text or "").removeprefix("\n").replace("\n", "\r\n")

    def type(self, typed):
        """Fill in boxes. A bare name is a field's only box, and None clears a tick."""
        for name, text in typed.items():
            self.boxes[name if ":" in name or name == "toml" else f"{name}:0:value"] = text
        self.boxes = {name: text for name, text in self.boxes.items() if text is not None}
        return self

    def row_of(self, field, name):
        """The start of the names of the boxes for one part or trap."""
        [box] = [
            box
            for box, text in self.boxes.items()
            if box.startswith(f"{field}:") and box.endswith(":name") and text == name
        ]
        return box.removesuffix("name")

    def autosave(self, status=200):
        reply = self.visitor.client.post(self.element.get("data-save"), data=self.boxes)
        assert reply.status_code == status, reply.text
        self.boxes["seen"] = reply.json.get("seen", self.boxes["seen"])
        return reply.json

    def press(self, **button):
        return OpenForm(self.visitor.post(self.element.get("action"), self.boxes | button))

    def text_of(self, element_id):
        return " ".join(self.page.root.get_element_by_id(element_id).text_content().split())

    def fault(self, field):
        return self.text_of(f"f-{field}-fault")

    def placeholder(self, field):
        return self.page.root.get_element_by_id(f"f-{field}").get("placeholder")

    def shown(self):
        """The names of the fields that are not hidden."""
        fields = self.element.xpath(".//div[starts-with(@id, 'f-')][not(@hidden)]")
        return {field.get("id").removeprefix("f-").removesuffix("-field") for field in fields}


class Editor:
    def __init__(self, studio, text):
        self.draft, self.visitor = new_draft(studio.folder, text), studio.owner()
        self.path = f"/studio/drafts/{self.draft.name}"

    def open(self, query=""):
        return OpenForm(self.visitor.open(self.path + query))

    @property
    def text(self):
        return self.draft.text()
