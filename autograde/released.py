"""The table of everything that has moved since a release, by its old import path.

Programs that were written against a release keep working through it, by way of `old_paths.py`.
Nothing inside the package may use an old path. When you move or rename a public module or name, add
it here; `tests/test_released.py` fails until you do.
"""

from typing import NamedTuple


class Moved(NamedTuple):
    """Where an old module's contents are now. Paths leave out `autograde.`

    `module` is the module that took its place, or empty if it was split up or has stayed.
    `names` gives a `module:name` for each old name that is not found there. In a module that has
    stayed, an old name may also be `Class.member`, whose new home is a function or a property.
    """

    module: str = ""
    names: dict[str, str] = {}  # noqa: RUF012


MOVED: dict[str, Moved] = {
    "blueprint.checking": Moved(
        "blueprint.validation",
        {
            "MAX_BYTES": "blueprint.blueprint_text:MAX_BYTES",
            "Location": "blueprint.blueprint_text:Location",
            "Raw": "blueprint.blueprint_text:Raw",
            "Source": "blueprint.blueprint_text:BlueprintText",
            "load_source": "blueprint.blueprint_text:load_source",
            "parse": "blueprint.blueprint_text:parse",
        },
    ),
    "blueprint.questions": Moved("blueprint.question_specs"),
    "blueprint.reading": Moved(
        "blueprint.loader",
        {
            "MAX_BYTES": "blueprint.blueprint_text:MAX_BYTES",
            "MAX_POINTS": "blueprint.question_specs:MAX_POINTS",
        },
    ),
    "blueprint.schema": Moved(names={"Table": "blueprint.schema:TomlTable"}),
    "cli.exams": Moved(names={"export": "cli.exports:export", "demo": "cli.demo:demo"}),
    "cli.online": Moved(names={"backup": "cli.backup:backup"}),
    "cli.trees": Moved(names={"generate": "cli.generating:generate"}),
    "cli.terminal": Moved("cli.solution_output"),
    "drawing.layout": Moved(
        names={
            "LINE_HEIGHT": "drawing.measures:LINE_HEIGHT",
            "BOARD": "drawing.measures:BOARD",
            "BoxPlace": "drawing.measures:BoxPlace",
            "Style": "drawing.measures:Style",
            "Needs": "drawing.measures:Needs",
            "needs_of": "drawing.measures:needs_of",
            "Point": "drawing.scene:Point",
        }
    ),
    "drawing.png": Moved(
        names={
            "PIXELS_PER_POINT": "drawing.raster:PIXELS_PER_POINT",
            "Point": "drawing.raster:Point",
        }
    ),
    "drawing.scene": Moved(names={"Item": "drawing.scene:Element"}),
    "drawing.typesetting": Moved(
        names={"is_right_to_left": "drawing.text_direction:is_right_to_left"}
    ),
    "exam.schedule": Moved(names={"Progress": "exam.schedule:SittingProgress"}),
    "exam.sheets": Moved("exam.page_maps"),
    "exam.store": Moved(
        names={
            "now": "exam.records:now",
            "Packed": "exam.packing:Packed",
            "pack": "exam.packing:pack",
        }
    ),
    "formats": Moved(),
    "formats.answer_lines": Moved("printing.answer_lines"),
    "formats.exports": Moved("exports.formats"),
    "formats.exports.bank": Moved(
        "exports.contents",
        {
            "MAX_PICTURE_BYTES": "exports.pictures:MAX_PICTURE_BYTES",
            "SCREEN_WIDTH": "exports.pictures:SCREEN_WIDTH",
            "Pictures": "exports.pictures:Pictures",
            "Png": "exports.pictures:Png",
            "Variant": "exports.variants:Variant",
            "Group": "exports.variants:QuestionGroup",
            "Bank": "exports.contents:ExportContents",
            "Format": "exports.export_format:Format",
            "write_text": "exports.output_files:write_text",
            "zipped": "exports.output_files:zipped",
            "whole_weights": "exports.gaps:whole_weights",
        },
    ),
    "formats.exports.canvas": Moved("exports.formats.canvas"),
    "formats.exports.gift": Moved("exports.formats.gift"),
    "formats.exports.html": Moved("exports.formats.html"),
    "formats.exports.json": Moved("exports.formats.json"),
    "formats.exports.latex": Moved("exports.formats.latex"),
    "formats.exports.moodle": Moved("exports.formats.moodle"),
    "formats.exports.pdf": Moved("exports.formats.pdf"),
    "formats.exports.prairielearn": Moved("exports.formats.prairielearn"),
    "formats.exports.qti21": Moved("exports.formats.qti21"),
    "formats.feedback": Moved("printing.feedback"),
    "formats.gaps": Moved("exports.gaps"),
    "formats.heading": Moved("printing.heading"),
    "formats.pages": Moved(
        "printing.pages",
        {"MARGIN": "drawing.page_geometry:MARGIN", "Press": "printing.pages:PageComposer"},
    ),
    "formats.report": Moved("display.class_report"),
    "formats.scannable": Moved(
        "printing.scannable",
        {
            "leaf_item": "printing.bubbles:leaf_item",
            "on_the_tree": "printing.bubbles:on_the_tree",
            "bubbles_for": "printing.bubbles:bubbles_for",
            "id_grid": "printing.bubbles:id_grid",
        },
    ),
    "formats.scanned": Moved("printing.scan_pictures"),
    "formats.sheets": Moved(
        "display.spreadsheets",
        {
            "JSON_VERSION": "display.question_json:JSON_VERSION",
            "write_key_table": "released_adapters:write_key_table",
            "posed_json": "display.question_json:posed_json",
            "question_json": "display.question_json:question_json",
        },
    ),
    "formats.solutions": Moved(
        "display.solution_text", {"diagnosis": "released_adapters:diagnosis"}
    ),
    "formats.templating": Moved("exports.templates"),
    "formats.worksheet": Moved("printing.worksheet"),
    "grading.marker": Moved(names={"parts_named": "grading.corrected_keys:parts_named"}),
    "generate.checks": Moved("generate.request_checks"),
    "generate.patterns": Moved(
        names={
            "LOW": "generate.pattern_counts:LOW",
            "EXACT": "generate.pattern_counts:EXACT",
            "HIGH": "generate.pattern_counts:HIGH",
            "ALL_WORSE": "generate.pattern_counts:ALL_WORSE",
            "SOME_EXACT": "generate.pattern_counts:SOME_EXACT",
            "NO_CUT": "generate.pattern_counts:NO_CUT",
            "CUT": "generate.pattern_counts:CUT",
            "State": "generate.pattern_counts:State",
            "Counts": "generate.pattern_counts:Counts",
            "Choice": "generate.pattern_counts:Choice",
            "Subtree": "generate.pattern_counts:Subtree",
            "table": "generate.pattern_counts:table",
            "possible_counts": "generate.pattern_counts:possible_counts",
            "Link": "generate.patterns:PatternLink",
        }
    ),
    "generate.stream": Moved(names={"Lot": "generate.stream:VariantSeed"}),
    "generate.valuing": Moved("generate.pattern_values"),
    "grading.analysis": Moved("analysis.class_results"),
    "grading.checks": Moved(names={"fault_in": "released_adapters:fault_in"}),
    "grading.collating": Moved(
        "responses.collation", {"counting": "responses.counted_answers:counting"}
    ),
    "grading.credit": Moved(
        names={"exact": "tree.numbers:exact", "is_close": "fields.closeness:is_close"}
    ),
    "grading.diagnosis": Moved(names={"fitting": "released_adapters:fitting"}),
    "grading.fairness": Moved(
        "analysis.fairness",
        {
            "GUESS": "analysis.shortcuts:GUESS",
            "COPY": "analysis.shortcuts:COPY",
            "MARK_ALL": "analysis.shortcuts:MARK_ALL",
            "Sheet": "analysis.shortcuts:Submission",
        },
    ),
    "grading.marks": Moved("exam.marks"),
    "grading.matching": Moved("responses.student_matcher", {"loose": "exam.student_ids:loose"}),
    "grading.near_misses": Moved("exports.distractors", {"slips": "released_adapters:slips"}),
    "grading.resemblance": Moved("analysis.resemblance"),
    "grading.returning": Moved(
        "responses.lms_attempts", {"Returns": "responses.lms_attempts:LmsAttempts"}
    ),
    "grading.scoring": Moved(names={"judge": "grading.credit:judge"}),
    "grading.stack": Moved("responses.scan_stack"),
    "grading.statistics": Moved("analysis.statistics"),
    "grading.timestamps": Moved("responses.timestamps"),
    "kinds.assembling": Moved(
        "authoring.assembly",
        {"Part": "authoring.assembly:ItemDraft", "Guess": "authoring.assembly:PredictionDraft"},
    ),
    "kinds.explaining": Moved(
        "authoring.explanations", {"marks_of": "authoring.explanations:overlay_of"}
    ),
    "kinds.gate": Moved(names={"Says": "authoring.claims:Says", "Claim": "authoring.claims:Claim"}),
    "kinds.making": Moved("issuing.variant_maker", {"Maker": "issuing.variant_maker:VariantMaker"}),
    "kinds.playing": Moved("authoring.game_questions"),
    "kinds.posing": Moved(
        "authoring.search_questions",
        {
            "Reading": "authoring.search_questions:SearchItem",
            "leaf_set": "authoring.search_questions:ids_text",
            "move_part": "authoring.search_questions:move_item",
            "READINGS": "authoring.search_questions:SEARCH_ITEMS",
            "attempts": "authoring.search_questions:faulty_runs",
            "guesses": "authoring.search_questions:predictions_for",
        },
    ),
    "kinds.spec": Moved("authoring.spec", {"Habit": "authoring.spec:KindMistake"}),
    "kinds.wording": Moved("authoring.wording", {"direction": "released_adapters:direction"}),
    "question.answers": Moved(
        names={
            "MAX_ANSWER_LENGTH": "parsing.typed_text:MAX_ANSWER_LENGTH",
            "Unreadable": "fields.answers:Unreadable",
            "Amount": "fields.answers:Amount",
            "Answer": "fields.answers:Answer",
            "Reading": "fields.answers:Reading",
            "NOT_REACHED": "fields.answers:NOT_REACHED",
            "read_answer": "fields.typed_answers:read_answer",
            "read_amount": "released_adapters:read_amount",
            "read_stored": "released_adapters:read_stored",
            "stored_amount": "fields.answers:stored_amount",
            "plainest": "released_adapters:plainest",
            "member_name": "released_adapters:member_name",
        }
    ),
    "question.controls": Moved(
        names={
            "answer_length": "released_adapters:answer_length",
            "scoring_note": "question.scoring_note:scoring_note",
        }
    ),
    "question.describing": Moved("display.figure_text"),
    "question.formulas": Moved("parsing.formulas"),
    "question.functions": Moved("parsing.functions", {"Piece": "parsing.functions:FunctionCase"}),
    "question.lists": Moved(names={"read_list": "released_adapters:read_list"}),
    "question.model": Moved(
        names={
            "Record": "record:Record",
            "Figure": "tree.figure:Figure",
            "NumberField": "fields.types.number:NumberField",
            "VectorField": "fields.types.vector:VectorField",
            "ChoiceField": "fields.types.choice:ChoiceField",
            "SubsetField": "fields.types.subset:SubsetField",
            "EdgesField": "fields.types.edges:EdgesField",
            "WindowField": "fields.types.window:WindowField",
            "SequenceField": "fields.types.sequence:SequenceField",
            "ValuesField": "fields.types.values:ValuesField",
            "RangeField": "fields.types.range:RangeField",
            "FunctionField": "fields.types.function:FunctionField",
            "FormulaField": "fields.types.formula:FormulaField",
            "SetField": "fields.pick_field:PickField",
            "AlgebraField": "released_adapters:AlgebraField",
            "ListField": "released_adapters:ListField",
            "Field": "fields.base:Field",
            "OPTION_LETTERS": "fields.pick_field:OPTION_LETTERS",
            "options_of": "released_adapters:options_of",
            "Marks": "tree.figure:Overlay",
        }
    ),
    "question.ranges": Moved("parsing.ranges"),
    "question.sets": Moved(
        names={
            "read_moves": "fields.types.choice:read_moves",
            "read_leaves": "fields.types.subset:read_leaves",
            "read_edges": "fields.types.edges:read_edges",
            "read_options": "fields.pick_field:read_options",
        }
    ),
    "question.typed": Moved("parsing.typed_text"),
    "scan.aligning": Moved("scan.alignment", {"Sheet": "scan.alignment:AlignedPage"}),
    "scan.images": Moved(names={"Source": "scan.images:ScanFile"}),
    "scan.marks": Moved(
        "scan.bubbles", {"MARKED": "scan.bubbles:FILLED", "read_marks": "scan.bubbles:read_fills"}
    ),
    "scan.reading": Moved(
        "scan.page_reader",
        {"Batch": "scan.page_reader:PageBatch", "Outcome": "scan.page_reader:PageOutcome"},
    ),
    "search.backup": Moved("search.exhaustive"),
    "search.mistakes": Moved(
        names={
            "Attempt": "search.faulty_runs:FaultyRun",
            "Solver": "search.faulty_runs:Solver",
            "merits": "search.solution:merits",
            "move_means": "search.faulty_runs:move_means",
        }
    ),
    "search.rules": Moved(names={"settle": "search.rules:rules_for_tree"}),
    "search.unknown": Moved(names={"Interval": "tree.intervals:Interval"}),
    "search.written": Moved("search.node_text"),
    "tables.decoding": Moved("tables.text_encoding"),
    "tables.people": Moved("tables.identity_columns"),
    "tables.reading": Moved("tables.table_files"),
    "tables.reports": Moved("tables.quiz_reports"),
    "tables.writing": Moved("tables.csv_output"),
    "tree.model": Moved(names={"Shape.labels": "released_adapters:shape_labels"}),
    "web.desk": Moved("web.served_exam", {"Desk": "web.served_exam:ServedExam"}),
    "web.instructor": Moved(
        names={
            "ROWS": "web.forms:ROWS",
            "pages": "web.staff_pages:pages",
            "login": "web.sign_in:login",
            "logout": "web.sign_in:logout",
            "overview": "web.class_page:overview",
            "review": "web.corrections:review",
            "override": "web.corrections:override",
            "set_schedule": "web.schedules:set_schedule",
            "upload": "web.transfers:upload",
            "download": "web.transfers:download",
        }
    ),
    "web.service": Moved(
        names={
            "desk": "web.service:current_exam",
            "Answers": "online.answers:Answers",
            "checked": "online.answers:checked",
            "unreadable": "online.answers:unreadable",
        }
    ),
    "web.serving": Moved("web.server"),
    "web.stepping": Moved("web.stepper_frames"),
    "web.students": Moved(names={"MAX_SAVES": "online.saves:MAX_SAVES"}),
    "workflow.auditing": Moved("workflow.audit"),
    "workflow.browsing": Moved("workflow.bank"),
    "workflow.building": Moved(
        "workflow.build",
        {
            "Issued": "workflow.issued:Issued",
            "add_papers": "workflow.add:add_papers",
            "reprint": "workflow.reprint:reprint",
        },
    ),
    "workflow.correcting": Moved(
        "workflow.correct",
        {
            "Corrected": "workflow.history:Corrected",
            "describe": "workflow.history:describe",
            "describe_history": "workflow.history:describe_history",
        },
    ),
    "workflow.demo": Moved("demo.tour"),
    "workflow.exporting": Moved("workflow.export", {"bank_of": "exports.stored_variants:bank_of"}),
    "workflow.issuing": Moved(
        "issuing.papers",
        {
            "Variant": "issuing.author:PackedVariant",
            "Seen": "issuing.author:SeenVariants",
            "Author": "issuing.author:Author",
            "mark_of": "issuing.fingerprints:figure_fingerprint",
            "variant_of": "issuing.author:variant_of",
            "Tally": "issuing.tallies:Tally",
            "Batch": "issuing.papers:IssuedBatch",
            "count_answers": "issuing.tallies:count_answers",
            "fairness_warnings": "issuing.fairness_warnings:fairness_warnings",
        },
    ),
    "workflow.marking": Moved("workflow.grade", {"source_of": "workflow.answer_files:source_of"}),
    "workflow.practising": Moved(
        "workflow.practice",
        {
            "DIFFICULTIES": "workflow.practice_recipes:DIFFICULTIES",
            "topics": "workflow.practice_recipes:topics",
            "next_exercise": "workflow.follow_ups:next_exercise",
            "practice_recipes": "workflow.practice_recipes:practice_recipes",
        },
    ),
    "workflow.printing": Moved("printing.print_runs"),
    "workflow.reporting": Moved(
        "workflow.report", {"write_feedback": "workflow.feedback:write_feedback"}
    ),
    "workflow.scanning": Moved("workflow.scan"),
    "workflow.scheduling": Moved(
        "workflow.schedule", {"Link": "workflow.links:Link", "links": "workflow.links:links"}
    ),
    "workflow.simulation": Moved("demo.simulated_class"),
    "workflow.solving": Moved(
        "workflow.solve",
        {
            "MAX_COUNT": "workflow.generate:MAX_COUNT",
            "generate_trees": "workflow.generate:generate_trees",
        },
    ),
    "workflow.uploading": Moved("workflow.gradebook"),
    "workflow.warning": Moved("issuing.fairness_warnings"),
}
