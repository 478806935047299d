"""The names that tailors and the standards give to the measurements. Word order and punctuation do not matter."""

from bodyaware_studio.body.measurements import GIRTHS, MEASUREMENTS

SYNONYMS = {
    "seated": "sitting",
    "width": "breadth",
    "circumference": "girth",
    "circ": "girth",
    "hips": "hip",
    "buttocks": "buttock",
    "bicep": "biceps",
    "bust": "chest",
    "mass": "weight",
    "ht": "height",
    "wt": "weight",
    "gender": "sex",
}

# ISO 7250-1's names, in its editions of 2008 and 2017, ANSUR II's, and everyday ones.
_OTHER_NAMES = {
    "stature": "height; standing height; stature (body height); stature, standing; height (stature)",
    "weight": "bodyweight; bodymass",
    "hip": "buttock circumference",
    "waist": "waist circumference (omphalion); waist at navel; waist circumference at navel",
    "inseam": "crotch height; inside leg; inside leg length; inseam length",
    "sitting_height": "sitting height (erect)",
    "popliteal_height": "popliteal height, sitting; lower leg length (popliteal height)",
    "buttock_popliteal_length": "buttock-popliteal length (seat depth); buttock-popliteal length, sitting; "
    "buttock-popliteal; buttock-popliteal depth",
    "buttock_knee_length": "buttock-knee length, sitting; buttock-knee; buttock-knee depth",
    "seated_hip_breadth": "hip breadth, sitting",
    "elbow_rest_height": "elbow height, sitting; elbow rest height, sitting",
    "underbust": "under bust; under bust circumference",
    "upper_chest": "high bust; high bust circumference",
    "arm_length": "sleeve outseam",
    "occiput_to_wall": "OWD; occiput-to-wall distance; occiput-to-wall distance (OWD); occiput-to-wall (OWD); "
    "occipital wall distance; head to wall; head-to-wall distance; back of head to wall",
    "sit_bone_width": "sit bones; sit bones width; sit bone distance; sit bones distance; sit bone spacing; sitbones; "
    "sitbone width; sitz bones; sitz bone width; ischial width; ischial distance; ischial tuberosity width; "
    "ischial tuberosity distance; inter-ischial distance; interischial distance; intertuberous distance",
}
NAMES = {
    spelling: name
    for name in MEASUREMENTS
    for spelling in (
        name,
        *([f"{name} circumference"] if name in GIRTHS else []),
        *filter(None, _OTHER_NAMES.get(name, "").split("; ")),
    )
}

_ISO_7250_UNMODELLED = """
eye height; shoulder height; elbow height; iliac spine height, standing; tibial height; chest depth, standing;
body depth, standing; chest breadth, standing; hip breadth, standing; eye height, sitting; cervicale height, sitting;
shoulder height, sitting; shoulder-elbow length; elbow-wrist length; shoulder (biacromial) breadth;
shoulder (bideltoid) breadth; elbow-to-elbow breadth; thigh clearance; knee height; knee height, sitting;
abdominal depth, sitting; thorax depth; thorax depth at the nipple; buttock-abdomen depth, sitting; hand length;
hand length (stylion); palm length; palm length perpendicular; hand breadth at metacarpals; index finger length;
index finger breadth, proximal; index finger breadth, distal; foot length; foot breadth; head length; head breadth;
face length (nasion-menton); face length (menton-sellion); head circumference; sagittal arc; bitragion arc;
thumb length; thumb breadth; arm circumference flexed; forearm circumference flexed; wall-acromion distance;
grip reach, forward reach; elbow-grip length; fist (grip axis) height; forearm-fingertip length
"""
_ANSUR_UNMODELLED = """
abdominal extension depth, sitting; acromial height; acromion-radiale length; axilla height; ball of foot circumference;
ball of foot length; biacromial breadth; biceps circumference, flexed; bicristal breadth; bideltoid breadth;
bimalleolar breadth; bitragion chin arc; bitragion submandibular arc; bizygomatic breadth; buttock depth;
buttock height; cervicale height; chest breadth; chest depth; chest height; crotch length (omphalion);
crotch length, posterior (omphalion); ear breadth; ear length; ear protrusion; foot breadth, horizontal;
forearm-center of grip length; forearm-forearm breadth; forearm-hand length; functional leg length; hand breadth;
hand circumference; heel-ankle circumference; heel breadth; hip breadth; iliocristale height; interpupillary breadth;
interscye I; interscye II; knee height, midpatella; lateral femoral epicondyle height; lateral malleolus height;
menton-sellion length; neck circumference, base; overhead fingertip reach, sitting; radiale-stylion length;
shoulder circumference; shoulder length; sleeve length: spine-wrist; span; suprasternale height; tenth rib height;
thumbtip reach; tibiale height; tragion-top of head; trochanterion height; vertical trunk circumference (USA);
waist back length; waist back length (omphalion); waist breadth; waist depth; waist front length, sitting;
waist height (omphalion); wrist height
"""
UNMODELLED = [name.strip() for name in f"{_ISO_7250_UNMODELLED};{_ANSUR_UNMODELLED}".split(";")]
"""The standards' other measurements, which no body here is fitted to."""

NEEDS_COMPANION = {"hip breadth": "seated_hip_breadth", "bmi": "weight", "body mass index": "weight"}
"""Unmodelled measurements that are ignored only beside the one named here, since they may be meant in its place."""

SELF_REPORTED = ("heightin", "weightlbs")
"""ANSUR II's self-reported columns, which stand beside the measured ones."""
