"""Writes 3MF. trimesh declares its namespaces again on every item, which lib3mf's strict mode refuses."""

import io
import zipfile
from collections.abc import Mapping
from xml.sax.saxutils import escape, quoteattr

from bodyaware_studio.geometry.mesh import Mesh

_MODEL_PATH = "3D/3dmodel.model"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_CONTENT_TYPES = (
    '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>'
    "</Types>"
)
_RELATIONSHIPS = (
    '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    f'<Relationship Id="model" Target="/{_MODEL_PATH}" '
    'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>'
    "</Relationships>"
)


def _object(number: int, name: str, mesh: Mesh) -> str:
    a, b, c = mesh.faces.T
    faces = mesh.faces[(a != b) & (b != c) & (c != a)]  # the format forbids a repeated corner
    vertices = "".join(f'<vertex x="{x}" y="{y}" z="{z}"/>' for x, y, z in mesh.vertices.tolist())
    triangles = "".join(f'<triangle v1="{v1}" v2="{v2}" v3="{v3}"/>' for v1, v2, v3 in faces.tolist())
    return (
        f'<object id="{number}" name={quoteattr(name)} type="model">'
        f"<mesh><vertices>{vertices}</vertices><triangles>{triangles}</triangles></mesh></object>"
    )


def three_mf_bytes(parts: Mapping[str, Mesh], description: str) -> bytes:
    """Return a package with a named object for each part, in millimetres. The same parts give the same bytes."""
    metadata = f'<metadata name="Description">{escape(description)}</metadata>' if description else ""
    objects = "".join(_object(number, name, mesh) for number, (name, mesh) in enumerate(parts.items(), 1))
    items = "".join(f'<item objectid="{number}" partnumber={quoteattr(name)}/>' for number, name in enumerate(parts, 1))
    model = (
        '<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">'
        f"{metadata}<resources>{objects}</resources><build>{items}</build></model>"
    )
    entries = {"[Content_Types].xml": _CONTENT_TYPES, "_rels/.rels": _RELATIONSHIPS, _MODEL_PATH: model}
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, text in entries.items():
            archive.writestr(zipfile.ZipInfo(name), _DECLARATION + text, zipfile.ZIP_DEFLATED, compresslevel=5)
        archive.comment = description.encode()
    return stream.getvalue()
