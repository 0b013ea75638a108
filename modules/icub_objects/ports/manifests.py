"""Write each module's ini file and yarpmanager manifest: `pixi run conf`."""

import sys
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from icub_objects.ports.spec import CONTEXT, ModuleSpec, all_specs


def ini_text(spec: ModuleSpec) -> str:
    # Commented out, so that a user's copy keeps following the defaults that it does not change.
    parts = [f"# {spec.name}: {spec.help}\n# To change a default, remove the # before it.\n"]
    for name, field in spec.settings.fields().items():
        parts.append(f"## {field.metadata['help']}\n# {name} {spec.settings().text(name)}".strip())
    return "\n".join(part.rstrip() + "\n" for part in parts)


def manifest_text(spec: ModuleSpec) -> str:
    module = Element("module")
    SubElement(module, "name").text = spec.name
    SubElement(module, "description").text = spec.help
    arguments = SubElement(module, "arguments")
    for name, field in spec.settings.fields().items():
        default, text = spec.settings().text(name), field.metadata["help"]
        SubElement(arguments, "param", default=default, desc=text).text = name
    data = SubElement(module, "data")
    for port in spec.ports:
        entry = SubElement(
            data, "output" if port.is_client or port.name.endswith(":o") else "input"
        )
        SubElement(entry, "type").text = port.type
        SubElement(entry, "port", carrier="tcp").text = f"/{spec.name}/{port.name}"
        SubElement(entry, "description").text = port.help
    server = SubElement(SubElement(module, "services"), "server")
    SubElement(server, "type").text = "Bottle"
    SubElement(server, "port", carrier="tcp").text = f"/{spec.name}/rpc"
    SubElement(server, "description").text = "Commands; `help` lists them."
    indent(module)
    return tostring(module, encoding="unicode") + "\n"


def generated_files() -> dict[Path, str]:
    """Each file's text, by its path in the data folder."""
    files = {}
    for spec in all_specs():
        files[Path("contexts", CONTEXT, f"{spec.name}.ini")] = ini_text(spec)
        files[Path("modules", f"{spec.name}.xml")] = manifest_text(spec)
    return files


if __name__ == "__main__":
    for relative, content in generated_files().items():
        target = sys.argv[1] / relative
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(content, encoding="utf-8")
