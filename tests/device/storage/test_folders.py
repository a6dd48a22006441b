import click

from device.storage.folders import default_data_folder


def test_the_default_folder_is_where_the_first_release_put_it(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    assert str(default_data_folder("touchline")) == click.get_app_dir("touchline")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "elsewhere"))
    assert str(default_data_folder("touchline-hub")) == click.get_app_dir("touchline-hub")
    on_macos = tmp_path / "Library" / "Application Support" / "touchline"
    on_macos.mkdir(parents=True)
    assert default_data_folder("touchline") == on_macos
