from bodyaware_studio.generators.latent import ProportionDecoder  # noqa: F401 - delete this file once unused
