usage:
  mandatory-flags:
    desc: Install idiomscope with pip first, since the rules import its library.
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
