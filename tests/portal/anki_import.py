"""Anki's own importer, as a learner's Anki runs it."""

from contextlib import closing, contextmanager

from anki.collection import Collection, ImportAnkiPackageRequest


def import_into(collection, package):
    return collection.import_anki_package(ImportAnkiPackageRequest(package_path=str(package))).log


@contextmanager
def imported(package, folder):
    with closing(Collection(str(folder / "collection.anki2"))) as collection:
        import_into(collection, package)
        yield collection
