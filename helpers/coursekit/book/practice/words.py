"""What the scripts of an exercise page say."""

from coursekit.source.languages import Language


def page_words(lang: Language) -> dict[str, str]:
    def say(english: str) -> str:
        return lang.labels.get(english, english)  # the scripts fill in each {}

    return {
        "yourAnswer": say("Your answer"),
        "run": say("Run"),
        "check": say("Check"),
        "stop": say("Stop"),
        "indent": say("Indent"),
        "dedent": say("Remove an indent"),
        "again": say("Start again"),
        "waiting": say("Waiting for Python…"),
        "loading": say("Loading Python: {} of {} MB"),
        "starting": say("Starting Python…"),
        "running": say("Running…"),
        "stopped": say("Stopped. Your answer is still here."),
        "crashed": say("Python stopped, perhaps for lack of memory ({}). Run starts it again."),
        "notLoaded": say("Python did not load ({}). Check the connection, or reload the page."),
        "typeNumber": say("Type plain numbers here, such as 0.25 or (3, 4)."),
        "undefined": say(
            "Not defined: {}. Keep the exercise's names, and use only NumPy and built-in modules."
        ),
        "changed": say("The answer or the exercise has changed since. Check it again."),
        "earlier": say("Your earlier answers ({})"),
        "restore": say("Use this one"),
        "orphans": say("Your answers to exercises that this edition no longer has"),
        "score": say("Score: {} of {}"),
        "checkAll": say("Check all"),
        "download": say("Download my answers"),
        "load": say("Load a notebook"),
        "loaded": say("Answers loaded: {}."),
        "replaced": say("Answers replaced: {}. The earlier ones are kept under their exercises."),
        "left": say("Other cells, which have no place here and stay only in your file: {}."),
        "notNotebook": say("That file is not a notebook of these exercises. Nothing has changed."),
        "otherSheet": say("That notebook belongs to {}. Load it on that page."),
        "notKept": say("This browser cannot keep your answers. Download them before you leave."),
        "onDisk": say(
            "Python cannot run in a page opened from disk. Use `wordspace book --serve`."
        ).replace("`", ""),
        "noRuntime": say(
            "This book was built without Python. To run code, download your answers as a notebook."
        ),
    }
