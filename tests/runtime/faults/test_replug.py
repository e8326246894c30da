from scripts.bench.replug import measure_replug


def test_portaudio_hears_again_when_its_sound_server_comes_back(paths, settings):
    (figures,) = measure_replug(paths, settings, away_s=[3.0], devices=["microphone"])
    assert figures["device"] == "microphone" and figures["back_s"] != [None]
