FROM wrong_scale
