"""Published facts about GPU MODE's problems, for what a database or a dataset file does not say."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class KnownProblem:
    id: int
    name: str
    competition: str
    deadline: datetime
    gpus: tuple[str, ...]


# Competition, deadline in UTC (midnight where only the date is published), GPUs, problems.
_FACTS = (
    ("AMD 2025", "2025-12-30 00:00", "MI300", {398: "amd-identity"}),
    ("AMD 2025", "2025-09-02 00:00", "MI300",
        {399: "amd-fp8-mm", 430: "amd-mixture-of-experts", 463: "amd-mla-decode"}),
    ("AMD distributed", "2025-10-15 07:00", "MI300x8",
        {563: "amd-all2all", 564: "amd-gemm-rs", 565: "amd-ag-gemm"}),
    ("AMD 2026", "2026-04-07 07:59", "MI355X",
        {763: "amd-mxfp4-mm", 764: "amd-moe-mxfp4", 765: "amd-mixed-mla"}),
    ("NVFP4", "2025-11-29 06:59", "NVIDIA", {595: "nvfp4_gemv"}),
    ("NVFP4", "2025-12-21 07:59", "NVIDIA", {597: "nvfp4_gemm"}),
    ("NVFP4", "2026-01-20 07:59", "NVIDIA", {598: "nvfp4_dual_gemm"}),
    ("NVFP4", "2026-01-20 07:59", "B200", {697: "modal_nvfp4_dual_gemm"}),
    ("NVFP4", "2026-02-21 07:30", "B200 NVIDIA", {730: "nvfp4_group_gemm"}),
    ("BioML", "2026-05-09 00:00", "B200 H100 A100 MI300", {496: "trimul"}),
    ("Helion", "2026-03-15 01:00", "B200_Nebius",
        {766: "causal_conv1d", 767: "fp8_quant", 768: "gated_deltanet_chunk_fwd_h",
         769: "gated_deltanet_chunk_fwd_o", 770: "gated_deltanet_recompute_w_u"}),
    ("Linear algebra", "2026-06-30 00:00", "B200", {774: "qr_v2"}),
    ("Linear algebra", "2026-07-15 00:00", "B200", {775: "eigh"}),
    ("Linear algebra", "2026-07-30 00:00", "B200", {776: "cholesky"}),
    ("PMPP practice", "2100-12-31 00:00", "B200 H100 A100 L4",
        {537: "conv2d_v2", 538: "grayscale_v2", 539: "histogram_v2", 540: "matmul_v2",
         541: "prefixsum_v2", 542: "sort_v2", 543: "vectoradd_v2", 544: "vectorsum_v2"}),
)  # fmt: skip

KNOWN = {
    id_: KnownProblem(id_, name, competition, datetime.fromisoformat(f"{deadline}Z"), tuple(gpus.split()))
    for competition, deadline, gpus, problems in _FACTS
    for id_, name in problems.items()
}
COMPETITION_OF = {problem.name: problem.competition for problem in KNOWN.values()}
