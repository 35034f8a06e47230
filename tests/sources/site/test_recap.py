from tests.recap_page import page_of, text_of
from tests.sample_kernels import cuda
from tests.world import day


async def test_a_recap_goes_as_far_as_the_sites_data(world, chat, agreement):
    await world.problem(595, "nvfp4_gemv", gpus=("NVIDIA",))
    await world.problem(597, "nvfp4_gemm", gpus=("NVIDIA",))
    for who, micros, sent in [("ada", 80, 1), ("bob", 40, 2), ("ada", 20, 3), ("cy", 16, 41)]:
        await world.submit(who, micros, 595, "NVIDIA", at=day(sent), code=cuda(name="unseen_kernel"))
    await world.submit("bob", 10, 597, "NVIDIA", at=day(6))
    await agreement()

    reply = await chat.slash("recap", competition="nvfp4")

    assert "nvfp4\\_gemv · NVIDIA: **ada** won with 20.000 µs" in reply.text
    assert "nvfp4\\_gemm · NVIDIA: **bob** won with 10.000 µs" in reply.text
    assert "2 people sent 4 entries" in reply.text
    text = text_of(reply)
    assert "cy has since reached 16.000 µs, with a late entry" in text
    assert "3 records by 2 people took it from 80.000 µs on Nov 1 to 20.000 µs on Nov 3." in text
    assert "From 80.000 µs to 20.000 µs in 1 step: 4.00× faster." in text
    assert "Nothing from code is shown, as this data has none." in text
    assert "from gpumode.com. Dates are in UTC." in text
    assert "unseen_kernel" not in text
    assert page_of(reply).count("<img") == 1
