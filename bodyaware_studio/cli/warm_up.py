"""Runs the main job once, so that its hot loops are compiled and cached before anyone waits for them."""

from bodyaware_studio.design.studio import Studio
from bodyaware_studio.networks import use_one_thread
from bodyaware_studio.project.comparison import compare
from bodyaware_studio.project.document import Document
from bodyaware_studio.reporting.rendering.pictures import chair_picture
from bodyaware_studio.reporting.rendering.staging import stage_comparison
from bodyaware_studio.reporting.rendering.views import View

if __name__ == "__main__":
    use_one_thread()
    comparison = compare(Studio(device="cpu"), Document().with_choices(generator="points"))
    stage_comparison(comparison, View.ON_CHAIR, with_target=True)
    chair_picture(comparison.chairs[0])
    stage_comparison(compare(Studio(device="cpu"), Document()), View.ON_CHAIR, with_target=False)
