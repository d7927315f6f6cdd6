settings:
  greeting: welcome
