"""The `parts` generator, after ShapeAssembly: a VAE's decoder fills in a blueprint, which is drafted into parts."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import torch
from torch import Tensor

from bodyaware_studio.chairs.blueprint import LEAST_PLANK_M, Blueprint
from bodyaware_studio.chairs.chair import Chair
from bodyaware_studio.chairs.guides import STYLE_FLAGS, compute_guides
from bodyaware_studio.chairs.materials import DEFAULT_WOOD, THICKEST_WOOD_M
from bodyaware_studio.chairs.proportions import DEFAULTS, FITTED, PROPORTIONS, ranges, stock_size
from bodyaware_studio.chairs.style import (
    BARE_SLOTS,
    BARE_STYLES,
    EVERY_STYLE,
    Style,
    are_bare,
    nearest_style,
    styles_with,
)
from bodyaware_studio.fabrication.parts_chair import PartsChair
from bodyaware_studio.generators.base import Generator, sample_present
from bodyaware_studio.generators.fittings import with_usual_fittings
from bodyaware_studio.generators.latent import ProportionDecoder

# A code's first numbers set what the body needs, and only they are warped. The rest set the chair's look. Together they
# are far fewer than the proportions, so the decoder must learn which of those go together.
_FITTED_SIZE, _LOOK_SIZE = 14, 10
_BACK_PER_SEAT = 0.36  # what a back gains in height with each of the seat's sizes, so that it stays in proportion
# The decoder's outputs, in order, so a change here needs retraining. Any other proportion starts at its usual value.
LEARNED_PROPORTIONS = (
    "seat_height", "seat_depth", "seat_width", "seat_slope", "seat_flare", "seat_cup", "seat_dish", "seat_roll",
    "seat_corner", "back_angle", "back_height", "back_flare", "back_cup", "back_lumbar", "lumbar_height", "back_corner",
    "back_opening", "rail_height", "slat_count", "slat_share", "headrest_height", "arm_height", "arm_reach",
    "arm_width", "leg_splay", "leg_rake", "leg_taper", "leg_roundness", "stretcher_height", "foot_rail_drop",
    "edge_roundness", "leg_size", "post_size", "apron_height", "apron_thickness", "stretcher_size", "foot_rail_size",
    "seat_thickness", "shell_thickness", "back_thickness", "slat_thickness", "arm_thickness", "arm_post_size",
    "dish_position", "seat_waist", "rail_arch", "rail_overhang", "bow_shoulder", "post_rise", "turning",
)  # fmt: skip
_SEAT_SIZES = [LEARNED_PROPORTIONS.index(name) for name in ("seat_height", "seat_depth", "seat_width")]
_BACK_HEIGHT = LEARNED_PROPORTIONS.index("back_height")
# The sections that would look clumsy at their full size under a seat that is lower than this.
SLIMMED, _FULL_SECTIONS_M = ("leg_size", "post_size", "apron_height", "stretcher_size"), 0.52
# A back loses this share of what it has over this height. The corpus's tallest backs overwhelm a low seat.
_TALL_BACK_M, _TALL_BACK_SHARE = 0.45, 0.45
_SEAT_CONTOURS = [LEARNED_PROPORTIONS.index(name) for name in ("seat_cup", "seat_dish", "seat_roll")]
_DEEPEST_HOLLOW_M = 0.033  # cup and dish together; a frame chair's plank would be too weak under a deeper one


def _share_within(values: Tensor, limit: Tensor | float) -> Tensor:
    """Return factors that bring the values smoothly under the limit, and that leave small ones nearly as they are."""
    return (1 + (values / limit) ** 8) ** (-1 / 8)


@lru_cache(16)
def _styles_with(chosen: frozenset[tuple[str, str]]) -> list[Style]:
    return styles_with(EVERY_STYLE, dict(chosen))


class PartsGenerator(ProportionDecoder, Generator):
    search_generations = 7
    must_stand = False  # its chairs are sized and steadied after the warp
    limits: Tensor
    flags: Tensor
    rows: Tensor  # of those two tables, by a style's choices
    is_fitted: Tensor  # of each proportion

    def __init__(self) -> None:
        super().__init__(BARE_SLOTS, BARE_STYLES, _FITTED_SIZE + _LOOK_SIZE, len(LEARNED_PROPORTIONS))
        self.warped_size = _FITTED_SIZE
        limits = [
            [ranges(each).get(name, (DEFAULTS[name],) * 2) for name in LEARNED_PROPORTIONS] for each in BARE_STYLES
        ]
        flags = [[getattr(style, flag) for flag in STYLE_FLAGS] + [style.foot_rail != "none"] for style in BARE_STYLES]
        rows = torch.zeros([len(choices) for choices in BARE_SLOTS.values()], dtype=torch.long)
        rows.view(-1)[[self.style_index(style) for style in BARE_STYLES]] = torch.arange(len(BARE_STYLES))
        self.register_buffer("limits", torch.tensor(limits).float(), persistent=False)
        self.register_buffer("flags", torch.tensor(flags).float(), persistent=False)
        self.register_buffer("rows", rows, persistent=False)
        self.register_buffer("is_fitted", torch.tensor([name in FITTED for name in LEARNED_PROPORTIONS]), False)

    def code(self, seed: int, chosen: Mapping[str, str] | None = None) -> Tensor:
        """Return the code of the seed's frame. Upholstery and rockers are added to it by `fitted_out`."""
        if not chosen or are_bare(chosen):
            return super().code(seed, chosen)
        return self.with_style(super().code(seed), self._whole_style(seed, chosen).bare()._asdict())

    def _whole_style(self, seed: int, chosen: Mapping[str, str]) -> Style:
        possible = _styles_with(frozenset(chosen.items()))
        if "back" not in chosen:  # padded arms are no reason to upholster the back, if any style has them without
            possible = [each for each in possible if not each.cushioned_back] or possible
        own = self.style_of(self._code_like(seed, possible))
        return nearest_style(possible, own._replace(seat="upholstered") if possible[0].cushioned_back else own)

    def fitted_out(self, chair: Chair, seed: int, chosen: Mapping[str, str], fabric: str) -> Chair:
        if are_bare(chosen):
            return chair
        assert isinstance(chair, PartsChair)
        frame, whole = chair.blueprint.style, self._whole_style(seed, chosen)
        # The frame may differ from the seed's, if it is a blend or has gained parts for its use.
        added = {slot: choice for slot, choice in whole._asdict().items() if choice != getattr(whole.bare(), slot)}
        style = nearest_style(_styles_with(frozenset(added.items())), frame._replace(**added))
        fitted = with_usual_fittings(chair.blueprint, style, seed)
        return PartsChair(replace(fitted, fabric=fabric) if style.padded else fitted)

    def standardised(self, codes: Tensor) -> Tensor:
        """Decode the look without the numbers that are warped, so that fitting cannot change it."""
        look_alone = torch.cat([torch.zeros_like(codes[:, :_FITTED_SIZE]), codes[:, _FITTED_SIZE:]], dim=1)
        fitted, look = super().standardised(torch.cat([codes, look_alone])).chunk(2)
        decoded = torch.where(self.is_fitted, fitted, look)
        growth = (self.spread * fitted)[:, _SEAT_SIZES].sum(dim=1)
        decoded[:, _BACK_HEIGHT] += _BACK_PER_SEAT * growth / self.spread[_BACK_HEIGHT]
        return decoded

    def _style_rows(self, codes: Tensor) -> Tensor:
        return self.rows[self.choices(codes).unbind(dim=1)]

    def values(self, codes: Tensor) -> Tensor:
        """Return each code's `LEARNED_PROPORTIONS`, within the ranges of its style and the depth of a plank."""
        style = self._style_rows(codes)
        values = self.decode_within(codes, *self.limits[style].unbind(dim=-1))
        cup, dish, roll = values[:, _SEAT_CONTOURS].unbind(dim=1)
        kept = _share_within(cup + dish, _DEEPEST_HOLLOW_M)
        roll = roll * _share_within(roll, THICKEST_WOOD_M - LEAST_PLANK_M - kept * cup)
        in_plank = values.clone()
        in_plank[:, _SEAT_CONTOURS] = torch.stack([kept * cup, kept * dish, roll], dim=1)
        return torch.where(self.flags[style][:, STYLE_FLAGS.index("plank"), None] > 0, in_plank, values)

    def descriptors(self, codes: Tensor) -> Tensor:
        return torch.cat([(self.values(codes) - self.mean) / self.spread, codes[:, self.geometry_size :]], dim=1)

    def appearance(self, codes: Tensor) -> Tensor:
        return self.descriptors(codes)[:, [axis for axis, name in enumerate(LEARNED_PROPORTIONS) if name not in FITTED]]

    @torch.inference_mode()
    def blueprint(self, code: Tensor) -> Blueprint:
        """Return the code's blueprint, rounded to whole millimetres and to tubes that are sold."""
        style, values = self.style_of(code), {}
        decoded = dict(zip(LEARNED_PROPORTIONS, self.values(code.to(self.device))[0].tolist(), strict=True))
        if style.windsor or style.arts_and_crafts:  # the other traditions have no strength to spare
            slimming = min(decoded["seat_height"] / _FULL_SECTIONS_M, 1.0) ** 0.75
            decoded |= {name: slimming * decoded[name] for name in SLIMMED}
        if style.traditional and not style.headed:
            decoded["back_height"] -= _TALL_BACK_SHARE * max(decoded["back_height"] - _TALL_BACK_M, 0.0)
        for name, value in decoded.items():
            values[name] = PROPORTIONS[name].unit.rounded(value)
            if PROPORTIONS[name].is_section:
                values[name] = stock_size(name, values[name], style.tubular)
        return Blueprint.of(style, values)

    def build(self, code: Tensor, wood: str = DEFAULT_WOOD) -> Chair:
        return PartsChair(replace(self.blueprint(code), wood=wood))

    def surface_points(self, codes: Tensor) -> Tensor:
        """Return points on the guides of the seat, the back, the arms, the headrest and the foot rail."""
        size = dict(zip(LEARNED_PROPORTIONS, self.values(codes).split(1, dim=1), strict=True))
        size |= {name: codes.new_full((len(codes), 1), DEFAULTS[name]) for name in PROPORTIONS if name not in size}
        *flags, has_rail = self.flags[self._style_rows(codes)].split(1, dim=1)
        has = dict(zip(STYLE_FLAGS, flags, strict=True))
        guides = compute_guides(size, has, torch)
        seat, back, arm = guides.seat, guides.back, guides.arm

        def grid(columns: int, rows: int) -> tuple[Tensor, Tensor]:
            shares = torch.cartesian_prod(torch.linspace(0.08, 0.92, columns), torch.linspace(0.01, 0.99, rows))
            return shares[:, 0].to(codes), shares[:, 1].to(codes)

        across, along = grid(5, 15)
        ahead = seat.rear_edge + along * (seat.depth - seat.rear_edge)
        x = across * seat.half(ahead)
        groups = [(x, seat.y(x, ahead), seat.z(ahead), torch.ones_like(x))]  # x, y, z and presence

        across, along = grid(4, 14)
        ladder, rungs = has["laddered"], size["slat_count"].detach().round()
        lowest = 0.06 + (has["panel_backed"] + has["crest_only"]) * (back.pad_bottom - 0.06) + 0.07 * ladder
        on_rungs = ((along * rungs).floor() + 0.5 * (along * rungs).frac()) / (rungs - 0.5)
        up = lowest + (along + ladder * (on_rungs - along)) * (back.top - lowest)
        # The points are too sparse to resolve slats, so a slatted back is sampled as a solid one between its posts.
        x = across * back.half(up) * (1 - 0.1 * has["slatted"])
        groups.append((x, back.foot_y + up, back.z(x, up), has["backed"]))

        across, along = grid(2, 4)
        ahead, x = along * arm.reach, arm.inner + across * arm.width
        groups.append((x, arm.y(ahead), seat.z(ahead), has["armed"]))
        up = size["back_height"] - along * size["headrest_height"]
        groups.append((0.12 * across, back.foot_y + up, back.z(0.0, up) + 0.03, has["headed"]))
        rail = (size["seat_height"] - size["foot_rail_drop"]).clamp(min=0.09)
        groups.append((0.15 * along[:4], rail, seat.z(seat.depth) - 0.02, has_rail))

        points = torch.cat([torch.stack(torch.broadcast_tensors(*group), dim=-1) for group in groups], dim=1)
        return sample_present(points[..., :3], points[..., 3] > 0.5)
